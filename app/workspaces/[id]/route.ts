import { redirect } from "next/navigation";
import type { NextRequest } from "next/server";
import { chooseWorkspace, localPath } from "@/app/session";

/** Switches workspace. The cookie is only a preference: membership is checked on every request. */
export async function GET(
  request: NextRequest,
  { params }: { params: Promise<{ id: string }> },
): Promise<never> {
  await chooseWorkspace((await params).id);
  redirect(localPath(request.nextUrl.searchParams.get("next")));
}
