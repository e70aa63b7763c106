// Serves dist/, on the port in PORT if that is set.
import path from "node:path";
import { serve, WEB } from "./local.js";

const { url } = await serve(
  path.join(WEB, "dist"),
  process.env.PORT ? Number(process.env.PORT) : undefined,
);
console.log(`Open ${url} in a browser. Ctrl-C stops the server.`);
