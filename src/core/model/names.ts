// The formats of names that Kubernetes defines.

/** A kind of name that Kubernetes defines. */
export interface NameFormat {
  /** Completes "must be …". */
  readonly expected: string;
  readonly test: (name: string) => boolean;
}

function nameFormat(pattern: RegExp, maxLength: number, alphabet: string): NameFormat & { readonly pattern: string } {
  return {
    pattern: pattern.source,
    expected: `at most ${maxLength} ${alphabet}`,
    test: (name) => name.length <= maxLength && pattern.test(name),
  };
}

const ENDS = 'starting and ending with a letter or digit';

export const DNS_LABEL = nameFormat(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?$/,
  63,
  `lowercase letters, digits and "-", ${ENDS}`,
);

export const DNS_1035_LABEL = nameFormat(
  /^[a-z]([-a-z0-9]*[a-z0-9])?$/,
  63,
  'lowercase letters, digits and "-", starting with a letter and ending with a letter or digit',
);

export const DNS_SUBDOMAIN = nameFormat(
  /^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$/,
  253,
  `lowercase letters, digits, "-" and ".", each part ${ENDS}`,
);

export const LABEL_VALUE = nameFormat(
  /^([A-Za-z0-9]([-\w.]*[A-Za-z0-9])?)?$/,
  63,
  `letters, digits, "-", "_" and ".", ${ENDS}`,
);

export const QUALIFIED_NAME: NameFormat = {
  expected: `${LABEL_VALUE.expected}, after an optional lowercase prefix such as "example.org/"`,
  test(name) {
    const slash = name.indexOf('/');
    const last = name.slice(slash + 1);
    return last !== '' && LABEL_VALUE.test(last) && (slash < 0 || DNS_SUBDOMAIN.test(name.slice(0, slash)));
  },
};

/** A key of a Secret or ConfigMap, which becomes a file name. */
export const DATA_KEY = nameFormat(
  /^(?!\.$|\.\.)[-.\w]+$/,
  253,
  'letters, digits, "-", "_" and ".", not starting with ".."',
);

export const PATH_SEGMENT: NameFormat = {
  expected: 'free of "/" and "%", and neither "." nor ".."',
  test: (name) => !/[/%]|^\.\.?$/.test(name),
};

/** The rule for the start of a generated name, which may end in a dash. */
export function prefixOf({ expected, test }: NameFormat): NameFormat {
  return { expected, test: (prefix) => test(prefix.replace(/.-$/s, 'a')) };
}
