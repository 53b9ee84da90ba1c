export * from "./access";
export * from "./chain";
export * from "./proof";
