export interface MailServer {
  url: string;
  from: string;
}

/** What the operator allows. */
export interface NotifySettings {
  allowPrivate: boolean;
  smtp?: MailServer;
}
