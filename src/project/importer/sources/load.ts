import { resolve, sep } from 'node:path';
import type { Host } from '../../../core/host.js';
import { InputError } from '../../../core/findings/errors.js';
import { count } from '../../../core/findings/text.js';
import type { Finding } from '../../../core/findings/finding.js';
import { listFiles, parseDocuments, readDocuments, readFiles, type Document } from '../../../core/manifests/index.js';
import { crdsIn, withDerivedCrds } from './documents.js';
import { outsideRepository, STDIN, type LoadedSource, type ImportSource } from './source.js';

const FOR_AN_XRD =
  'To own an XRD, turn it into a contract with `airframe adopt`. To compose its kind, import the CRD that Crossplane ' +
  'derives from it: kubectl get crd NAME -o yaml | airframe import -';

interface Context {
  readonly io: Host;
  readonly output: string;
  readonly repeat: boolean;
  readonly onProgress?: (text: string) => void;
}

interface Content {
  readonly documents: readonly Document[];
  readonly digest?: string;
  readonly findings?: readonly Finding[];
}

/** Reads every source before anything is written, so that one bad source changes nothing. */
export async function loadSources(sources: readonly ImportSource[], context: Context): Promise<LoadedSource[]> {
  const loaded: LoadedSource[] = [];
  for (const source of new Map(
    sources.map((each) => [each.recorded === STDIN ? each.shown : each.recorded, each]),
  ).values()) {
    const shown = source.shown === STDIN ? 'standard input' : source.shown;
    context.onProgress?.(`Reading ${shown}`);
    const { documents, digest, findings = [] } = await contentOf(source, context);
    const found = crdsIn(documents, shown);
    const each = { ...found, shown, recorded: source.recorded, digest, findings: [...findings, ...found.findings] };
    // `crds/*.yaml` also names the kustomization beside the CRDs.
    const besideCrds = !context.repeat && source.type === 'path' && found.others.length > 0;
    if (found.crds.length === 0 && !besideCrds) throw noCrds(each);
    loaded.push(each);
  }
  if (loaded[0] && loaded.every(({ crds }) => crds.length === 0)) throw noCrds(loaded[0]);
  return loaded;
}

function noCrds({ shown, others }: LoadedSource): InputError {
  const kinds = [...new Set(others)].slice(0, 5).join(', ');
  return new InputError({
    code: 'no-crds',
    file: shown,
    message: 'There is no kind to import here.',
    found: others.length > 0 ? `${count(others.length, 'document')}: ${kinds}` : 'no definition of a kind',
    expected: 'CustomResourceDefinitions, or an OpenAPI v3 document of an API server (/openapi/v3/apis/GROUP/VERSION)',
    fix: others.includes('CompositeResourceDefinition') ? FOR_AN_XRD : undefined,
  });
}

async function contentOf(source: ImportSource, { io, output }: Context): Promise<Content> {
  switch (source.type) {
    case 'path': {
      if (source.shown === STDIN) return { documents: await readDocuments([STDIN], io) };
      // A folder around the output would otherwise bring the last import back in.
      const inOutput = (path: string): boolean => (resolve(io.cwd, path) + sep).startsWith(output + sep);
      const files = listFiles([source.shown], io.cwd).filter((file) => inOutput(source.shown) || !inOutput(file));
      return { documents: readFiles(files, io.cwd), findings: outsideRepository(source, output, io.cwd) };
    }
    case 'url': {
      const { download } = await import('../../oci/download.js');
      const documents = parseDocuments(await download(source.url, io.env), source.shown);
      const message = 'The record holds this URL with its query. Do not commit it if the query is a secret.';
      const warning: Finding = { code: 'query-recorded', severity: 'warning', file: source.shown, message };
      return { documents, findings: source.url.search === '' ? [] : [warning] };
    }
    case 'package': {
      const { pullPackage } = await import('../../oci/package.js');
      const { stream, digest } = await pullPackage(source.reference, io.env);
      return { documents: withDerivedCrds(parseDocuments(stream, `${source.shown} (package.yaml)`)), digest };
    }
  }
}
