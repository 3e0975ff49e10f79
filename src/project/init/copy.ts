// Copies the source of a product, for a team that wants to own it. Only the paths of its imports can differ from ours.
import { posix } from 'node:path';
import type { Finding } from '../../core/findings/finding.js';
import { PRODUCTS } from '../../core/project-paths.js';
import type { Target } from './existing.js';
import { folderOf, importsOf, sourcesOf } from './products.js';

export interface Copy {
  readonly files: ReadonlyMap<string, string>;
  readonly findings: readonly Finding[];
}

/**
 * The files that the project lacks for this product. If a file that products share differs from ours, because it is
 * older or was edited, the product would not compile against it. It then gets all shared files in its own folder.
 */
export function copyOf(product: string, target: Target, isModule: boolean): Copy {
  const sources = sourcesOf(product);
  const folder = folderOf(product);
  const placed = (place: (name: string) => string): Map<string, string> =>
    new Map([...sources].map(([name, source]) => [place(name), relinked(name, source, place, isModule)]));

  const asOurs = placed((name) => name);
  const differing = [...asOurs]
    .filter(([name, text]) => !name.startsWith(folder) && target.has(name) && !target.holds(name, text))
    .map(([name]) => name);
  if (differing.length === 0) return { files: asOurs, findings: [] };

  const apart = `${folder}airframe/`;
  const files = placed((name) =>
    sources.has(name) && !name.startsWith(folder) ? apart + posix.relative(PRODUCTS, name) : name,
  );
  const finding: Finding = {
    code: 'file-kept',
    severity: 'warning',
    file: posix.join(target.shown, apart),
    message:
      "Shared files of the project differ from Airframe's and were left as they are. The new product has its own here.",
    found: differing.sort().join(', '),
    fix: 'If you have changed those files, make the same changes here.',
  };
  return { files, findings: [finding] };
}

/** How one file of the project imports another. ts-node finds no `./aws.js` in a CommonJS project. */
export function specifierOf(folder: string, file: string, isModule: boolean): string {
  const path = posix.relative(folder, file).slice(0, -'.ts'.length);
  return `${path.startsWith('.') ? '' : './'}${path}${isModule ? '.js' : ''}`;
}

function relinked(name: string, source: string, place: (name: string) => string, isModule: boolean): string {
  return importsOf(name, source)
    .filter(({ target }) => target.endsWith('.ts'))
    .reduceRight(
      (text, { target, span: [start, end] }) =>
        text.slice(0, start) + specifierOf(posix.dirname(place(name)), place(target), isModule) + text.slice(end),
      source,
    );
}
