// tools/bundle.js gives these their values.
declare const ENGINE_FILE: string;
declare const WORKER_SCRIPT: string;
declare const SHIPPED_FILES: Record<string, string>;

declare module "*.css" {
  const text: string;
  export default text;
}
