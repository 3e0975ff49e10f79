import { App, Chart, YamlOutputType } from 'cdk8s';
import type { Construct } from 'constructs';
import { writtenMark } from '../../core/model/conventions.js';
import { forYaml } from './yaml-hints.js';

/** A file of `dist/` whose manifests are made when the app is synthesised. */
export class ManifestChart extends Chart {
  readonly #produce: () => readonly object[];
  #manifests?: readonly object[];

  constructor(scope: Construct, id: string, produce: () => readonly object[]) {
    // Below another construct, cdk8s would add a hash to the file's name.
    super(scope.node.root, id);
    this.#produce = produce;
    // cdk8s validates before it writes, so a mistake stops it before the first file.
    this.node.addValidation({ validate: () => (this.#produced(), []) });
  }

  override toJson(): object[] {
    const apart = App.of(this).yamlOutputType === YamlOutputType.FILE_PER_RESOURCE;
    const own = this.#produced().map((manifest, at) => {
      const file = apart ? fileOf(manifest) : this.node.id;
      return forYaml(manifest, apart || at === 0 ? writtenMark(file) : undefined);
    });
    return this.node.children.length === 0 ? own : [...own, ...(super.toJson() as object[])];
  }

  #produced(): readonly object[] {
    return (this.#manifests ??= this.#produce());
  }
}

/** The name that cdk8s gives to the file of one resource. */
function fileOf(manifest: object): string {
  const { kind, metadata } = manifest as { kind: string; metadata: { name: string } };
  return `${kind}.${metadata.name}`.replace(/[^\w.-]/g, '');
}
