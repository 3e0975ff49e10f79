import { airframe } from '../../support/cli.js';
import { scratch } from '../../support/files.js';

export const XRD = `apiVersion: apiextensions.crossplane.io/v2
kind: CompositeResourceDefinition
metadata: { name: queues.platform.example.org }
spec:
  group: platform.example.org
  names: { kind: Queue, plural: queues }
  defaultCompositionRef: { name: aws.queues.platform.example.org }
  versions:
    - name: v1
      served: true
      referenceable: true
      schema: &schema
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [size]
              x-kubernetes-validations:
                - rule: "!self.ordered || self.size == 'small'"
                  messageExpression: "'A ' + self.size + ' queue cannot be ordered.'"
                  fieldPath: .ordered
              properties:
                size: { type: string, enum: [small, large] }
                ordered: { type: boolean, default: false }
                country: { type: string }
                retry: { type: object, properties: { limit: { type: integer, maximum: 10 } } }
    - { name: v1beta1, served: true, referenceable: false, deprecated: true, schema: *schema }
    - { name: v1alpha1, served: false, referenceable: false, schema: *schema }
`;

const COMPOSITION = `apiVersion: apiextensions.crossplane.io/v1
kind: Composition
metadata: { name: aws.queues.platform.example.org, labels: { airframe/variant: aws } }
spec: { compositeTypeRef: { apiVersion: platform.example.org/v1, kind: Queue }, mode: Pipeline, pipeline: [] }
`;

export const CONFIG_MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: a }\n';

/** A request whose spec starts on line 7. */
export function queue(spec = 'size: small', name = 'jobs'): string {
  const body = spec.replaceAll('\n', '\n  ');
  return `apiVersion: platform.example.org/v1\nkind: Queue\nmetadata:\n  name: ${name}\n  namespace: maps\nspec:\n  ${body}\n`;
}

export function project(files: Record<string, string | Uint8Array> = {}): string {
  return scratch({ 'dist/queue.yaml': `${XRD}---\n${COMPOSITION}`, ...files });
}

/** Validates the folder `requests`, given as its files or as the text of its only file. */
export async function validate(input: string | Uint8Array | Record<string, string>) {
  const files = typeof input === 'string' || input instanceof Uint8Array ? { 'a.yaml': input } : input;
  const cwd = project(Object.fromEntries(Object.entries(files).map(([name, text]) => [`requests/${name}`, text])));
  const { stdout, exitCode } = await airframe(['validate', 'requests', '--format', 'json'], { cwd });
  const report = JSON.parse(stdout);
  return { ...report, exitCode, codes: report.findings.map((finding: any) => finding.code) };
}
