import { serve, WEB } from "../tools/local.js";

/** The site is served from a folder that is not the root, as a host may have it. */
export default async function setup(): Promise<() => Promise<void>> {
  const { url, stop } = await serve(WEB, 0);
  process.env.SITE = `${url}dist/`;
  return stop;
}
