// Runs a template as Backstage does: its form library fills and checks the form, and Nunjucks renders the steps.
import { createSchemaUtils } from '@rjsf/utils';
import { customizeValidator } from '@rjsf/validator-ajv8';
import { posix } from 'node:path';
import nunjucks from 'nunjucks';
import { parse } from 'yaml';

const engine = new nunjucks.Environment([], { autoescape: false, tags: { variableStart: '${{', variableEnd: '}}' } });
const validator = customizeValidator();

/** What the form holds once these answers are given, and what it objects to. */
export function fillForm(template: any, answers: object): { parameters: any; errors: string[] } {
  let parameters: any = answers;
  const errors = template.spec.parameters.flatMap((page) => {
    const schema = { type: 'object', ...page };
    parameters = createSchemaUtils(validator, schema).getDefaultFormState(schema, parameters);
    return validator.validateFormData(parameters, schema).errors.map(({ stack }) => stack);
  });
  return { parameters, errors };
}

/** A text that is one expression keeps the type of its value, and one that comes out empty is left out. */
function rendered(input: object, context: object): any {
  return JSON.parse(JSON.stringify(input), (_, value) => {
    if (typeof value !== 'string') return value;
    const sole = /^\$\{\{((?:(?!\}\}).)+)\}\}$/.exec(value)?.[1];
    const text = engine.renderString(sole === undefined ? value : `\${{ (${sole}) | dump }}`, context);
    return text === '' ? undefined : sole === undefined ? text : JSON.parse(text);
  });
}

/** The file that a filled form gives, and the input of the action that publishes it. `files` is the catalogue. */
export function submit(files: Record<string, string>, product: string, answers: object) {
  const folder = `backstage/${product}`;
  const template = parse(files[`${folder}/template.yaml`]!);
  const { parameters, errors } = fillForm(template, answers);
  if (errors.length > 0) throw new Error(`The form refuses this: ${errors.join('; ')}`);
  const [write, publish] = template.spec.steps.map(({ input }) => rendered(input, { parameters }));
  const text: string = engine.renderString(files[posix.join(folder, write.url)], { values: write.values });
  return { path: write.targetPath as string, text, publish };
}

/** The file that a skeleton gives for this spec, without a form. */
export function requestFile(skeleton: string, spec: object): string {
  return engine.renderString(skeleton, { values: { name: 'a', namespace: 'a', spec } });
}
