import { PASSWORD_LENGTH } from "@/lib/access/passwords";

export const EMAIL = { name: "email", label: "Email", type: "email", autoComplete: "username" };

export const PASSWORD = {
  name: "password",
  label: "Password",
  type: "password",
  autoComplete: "current-password",
};

export const NEW_PASSWORD = { ...PASSWORD, autoComplete: "new-password", minLength: PASSWORD_LENGTH.min };
