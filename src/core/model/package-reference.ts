/** Where a Crossplane package lives: `xpkg.crossplane.io/crossplane-contrib/provider-aws-rds:v2.6.0`. */
export interface PackageReference {
  readonly registry: string;
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

const HOST = String.raw`(?:localhost|\[[\da-f:]+\]|[a-z\d][a-z\d-]*(?:\.[a-z\d-]+)+|[a-z\d-]+(?=:\d))(?::\d{1,5})?`;
const COMPONENT = String.raw`[a-z\d]+(?:(?:[._]|__|-+)[a-z\d]+)*`;
const REFERENCE = new RegExp(
  String.raw`^(${HOST})/(${COMPONENT}(?:/${COMPONENT})*)(?::(\w[\w.-]{0,127}))?(?:@(sha256:[\da-f]{64}|sha512:[\da-f]{128}))?$`,
);

/** Parses a package reference as Crossplane v2 wants it: with a registry, and with a tag or a digest. */
export function parseReference(text: string): PackageReference | undefined {
  const [, registry, repository, tag, digest] = REFERENCE.exec(text) ?? [];
  if (registry === undefined || repository === undefined || (tag ?? digest) === undefined) return undefined;
  return { registry, repository, tag, digest };
}

export function formatReference({ registry, repository, tag, digest }: PackageReference): string {
  return `${registry}/${repository}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
}

/** A reference without its version; any other text as it is. */
export function withoutVersion(text: string): string {
  const reference = parseReference(text);
  return reference ? `${reference.registry}/${reference.repository}` : text;
}
