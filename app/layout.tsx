import type { Metadata } from "next";
import { connection } from "next/server";
import type { ReactNode } from "react";
import "./globals.css";

export const metadata: Metadata = { robots: { index: false } };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  // A page that was rendered at build time would have no nonce, and its scripts would not run.
  await connection();
  return (
    <html lang="en">
      <body>{children}</body>
    </html>
  );
}
