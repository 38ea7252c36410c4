/** `await using`, which Node.js 20 lacks. */
export async function closing<Resource extends { close?(): unknown }, T>(
  resource: Resource,
  use: (resource: Resource) => Promise<T> | T,
): Promise<T> {
  try {
    return await use(resource);
  } finally {
    await resource.close?.();
  }
}
