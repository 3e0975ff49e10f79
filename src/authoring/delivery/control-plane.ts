import { ApiObject } from 'cdk8s';
import { Construct } from 'constructs';
import { isRecording } from '../call-sites.js';
import { ManifestChart } from '../constructs/manifest-chart.js';
import { withLines } from '../constructs/origins.js';
import { warnInApp, type Platform } from '../constructs/platform.js';
import { FindingsError, isReportedError } from '../../core/findings/errors.js';
import { groupOf, type Manifest } from '../../core/model/objects.js';
import { unprotectedParents } from './authority/protection.js';
import { checkFileNames, fileIds, misplacedObjects } from './files.js';
import { controlPlaneManifests } from './manifests.js';
import type { ControlPlaneProps } from './props.js';
import { checkedSettings } from './settings.js';
import { productAnnotations } from './sync.js';

/**
 * Adds to `dist/` what a cluster needs besides the products: packages, Argo CD, roles and admission policies.
 * @example
 * const environments = { staging: { targetRevision: 'main' } };
 * new ControlPlane(platform, { repoUrl: 'https://git.example.org/platform.git', environments });
 */
export class ControlPlane extends Construct {
  constructor(platform: Platform, props: ControlPlaneProps) {
    super(platform, 'ControlPlane');
    const settings = checkedSettings(props);
    platform._decorate(productAnnotations);

    // Made at synthesis, so that products can be added before or after this.
    let files: Map<string, Manifest[]> | undefined;
    const derive = (): Map<string, Manifest[]> => {
      const { root } = this.node;
      checkFileNames(root, fileIds(settings));
      const objects = root.node.findAll().filter((node) => ApiObject.isApiObject(node));
      const ownKinds = objects.map(({ apiVersion, kind }) => ({ group: groupOf(apiVersion), kind }));
      const products = platform._compiledProducts();
      if (settings.policies?.protectRequests) warnInApp(withLines(this, unprotectedParents(products)));
      warnInApp(withLines(this, misplacedObjects(objects, settings)));
      return controlPlaneManifests(products, settings, ownKinds);
    };
    const manifestsOf = (id: string): Manifest[] => {
      try {
        return (files ??= derive()).get(id) ?? [];
      } catch (error) {
        const lacksLines = isRecording() && isReportedError(error) && error.findings.some(({ file }) => !file);
        throw lacksLines ? new FindingsError(withLines(this, error.findings)) : error;
      }
    };
    for (const id of fileIds(settings)) new ManifestChart(this, id, () => manifestsOf(id));
  }
}
