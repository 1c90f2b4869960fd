/** The one part of workerd's Node library that the Worker uses. Its types would clash with Node's. */
declare module "node:crypto" {
  export function createPrivateKey(pem: string): {
    export(options: { type: "pkcs8"; format: "pem" }): string;
  };
}
