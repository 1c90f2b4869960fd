/** The R2 values whose keys start with `prefix`, a page at a time. */
export async function* listUnder(bucket: R2Bucket, prefix: string): AsyncGenerator<R2Object[]> {
  let startAfter: string | undefined;
  do {
    const { objects, truncated } = await bucket.list({ prefix, startAfter });
    yield objects;
    startAfter = truncated ? objects.at(-1)?.key : undefined;
  } while (startAfter);
}

/** Deletes every R2 value whose key starts with `prefix`, less those that `keeps` chooses. */
export async function deleteUnder(
  bucket: R2Bucket,
  prefix: string,
  keeps: (object: R2Object) => boolean = () => false,
): Promise<void> {
  for await (const objects of listUnder(bucket, prefix)) {
    const keys = objects.filter((object) => !keeps(object)).map(({ key }) => key);
    if (keys.length > 0) await bucket.delete(keys);
  }
}
