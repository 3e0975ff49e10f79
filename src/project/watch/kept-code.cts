// Lets the resident app run a TypeScript module again without transforming and compiling it again, for as long as its
// text is the same. Only the code is kept: each run still evaluates every module. This saves a quarter of a run.
import fs = require('node:fs');
import modules = require('node:module');
import path = require('node:path');

type ModuleCode = (exports: unknown, require: NodeJS.Require, module: object, file: string, folder: string) => void;

interface Loading extends NodeJS.Module {
  _compile(code: string, ...rest: unknown[]): unknown;
  code?: ModuleCode;
}

/** Has a module hand over the function that Node has compiled it into. Strict code cannot, and so is not kept. */
const HAND_OVER = '\n;try { module.code = arguments.callee; } catch {}';

/** Node keeps the source map of a text for as long as the `module` that it was compiled for. */
const kept = new Map<string, { readonly text: string; readonly module: Loading }>();

/** Call it once tsx is registered. */
function keepCode(): void {
  // oxlint-disable-next-line typescript/no-deprecated
  const loaders = require.extensions;
  const transform = loaders['.ts'];
  loaders['.ts'] = (loading, file) => {
    const module = loading as Loading;
    const text = fs.readFileSync(file, 'utf8');
    const known = kept.get(file);
    const code = known?.text === text ? known.module.code : undefined;
    if (code)
      return code.call(module.exports, module.exports, modules.createRequire(file), module, file, path.dirname(file));
    const changed = fs.statSync(file).ctimeMs;
    const compile = module._compile.bind(module);
    module._compile = (transformed, ...rest) => {
      // tsx has read the file itself, and a save may have come between.
      const isSame = fs.readFileSync(file, 'utf8') === text && fs.statSync(file).ctimeMs === changed;
      if (isSame) kept.set(file, { text, module });
      else kept.delete(file);
      return compile(transformed + HAND_OVER, ...rest);
    };
    return transform?.(module, file) as unknown;
  };
}

export = keepCode;
