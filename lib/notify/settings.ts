/** What the operator allows. */
export interface NotifySettings {
  allowPrivate: boolean;
  smtp?: { url: string; from: string };
}
