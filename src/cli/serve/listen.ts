import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { usageError } from "../exit.ts";

/** The IP address that a host stands for here. workerd would say only that it failed to start. */
export async function listenableAddress(host: string): Promise<string> {
  // Node reads an empty one as every address.
  if (!host) throw usageError("--host is empty.");
  const probe = createServer().listen(0, host);
  await once(probe, "listening").catch(({ code }) => {
    throw usageError(`--host is "${host}", which is no address of this machine (${code}).`);
  });
  const { address } = probe.address() as AddressInfo;
  probe.close();
  return address;
}
