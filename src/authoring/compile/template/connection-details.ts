import type { Node } from '../../expr/nodes.js';
import { GO_TEMPLATING } from '../../../core/model/crossplane.js';
import { dict, quote } from './code.js';
import type { TemplateContext } from './context.js';
import { printStructure } from './values.js';
import type { Writer } from './writer.js';

/** Prints the `data` of a Secret's body as the request's own details. A pending one keeps its published value. */
export function writeConnectionDetails(secret: Node, writer: Writer, context: TemplateContext): void {
  writer.comment('The connection details of the request');
  const self = writer.declare('(dict "data" $.observed.composite.connectionDetails)', writer.temporary('published'));
  const details = printStructure(secret, writer, { ...context, self, owner: 'details' }, writer.temporary('details'));
  const document = dict([
    ['apiVersion', quote(GO_TEMPLATING.metaApiVersion)],
    ['kind', quote('CompositeConnectionDetails')],
    ['data', `${details}.data`],
  ]);
  writer.branch(`${details}.data`)[0].action(`println (mustToJson ${document})`);
}
