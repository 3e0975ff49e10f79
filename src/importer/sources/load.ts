import { resolve, sep } from 'node:path';
import type { Io } from '../../cli/io.js';
import type { Finding } from '../../findings/finding.js';
import { listFiles, parseDocuments, readDocuments, readFiles, type Document } from '../../manifests/index.js';
import { crdsIn } from './documents.js';
import { STDIN, type LoadedSource, type Source } from './source.js';

interface Context {
  readonly io: Pick<Io, 'cwd' | 'env' | 'stdin'>;
  readonly output: string;
  readonly onProgress?: (text: string) => void;
}

interface Content {
  readonly documents: readonly Document[];
  readonly digest?: string;
  readonly findings?: readonly Finding[];
}

/** Reads every source before anything is written, so that one bad source changes nothing. */
export async function loadSources(sources: readonly Source[], context: Context): Promise<LoadedSource[]> {
  const loaded: LoadedSource[] = [];
  for (const source of new Map(sources.map((each) => [each.recorded, each])).values()) {
    const shown = source.shown === STDIN ? 'standard input' : source.shown;
    context.onProgress?.(`Reading ${shown}`);
    const { documents, digest, findings = [] } = await contentOf(source, context);
    const found = crdsIn(documents, shown);
    loaded.push({ ...found, shown, recorded: source.recorded, digest, findings: [...findings, ...found.findings] });
  }
  return loaded;
}

async function contentOf(source: Source, { io, output }: Context): Promise<Content> {
  switch (source.type) {
    case 'path': {
      if (source.recorded === STDIN) return { documents: await readDocuments([STDIN], io) };
      // A folder around the output would otherwise bring the last import back in.
      const inOutput = (path: string): boolean => (resolve(io.cwd, path) + sep).startsWith(output + sep);
      const files = listFiles([source.shown], io.cwd).filter((file) => inOutput(source.shown) || !inOutput(file));
      return { documents: readFiles(files, io.cwd) };
    }
    case 'url': {
      const { download } = await import('../remote/download.js');
      const documents = parseDocuments(await download(source.url), source.shown);
      const message = 'The record holds this URL with its query. Do not commit it if the query is a secret.';
      const warning: Finding = { code: 'query-recorded', severity: 'warning', file: source.shown, message };
      return { documents, findings: source.url.search === '' ? [] : [warning] };
    }
    case 'package': {
      const { pullPackage } = await import('../remote/package.js');
      const { stream, digest } = await pullPackage(source.reference, io.env);
      return { documents: parseDocuments(stream, `${source.shown} (package.yaml)`), digest };
    }
  }
}
