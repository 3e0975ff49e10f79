import { ApiObject, App, YamlOutputType } from 'cdk8s';
import type { Construct } from 'constructs';
import { holdsToken } from '../expr/token-text.js';
import type { Finding } from '../../core/findings/finding.js';

/** Reports what the cdk8s app would silently get wrong: expressions outside a variant, and an unusable output type. */
export function checkApp(platform: Construct): Finding[] {
  const app = App.of(platform);
  const strays = app.node
    .findAll()
    .filter((each) => ApiObject.isApiObject(each) && holdsToken(JSON.stringify(each.toJson())));
  const findings = strays.map(({ node }): Finding => ({
    code: 'outside-variant',
    severity: 'error',
    where: [node.path],
    message: 'This object holds an expression, but is not under a Variant, so nothing would ever fill it in.',
    fix: 'Create it with the Variant as its scope.',
  }));
  if (app.yamlOutputType !== YamlOutputType.FOLDER_PER_CHART_FILE_PER_RESOURCE) return findings;
  const message = 'With a folder for each chart, cdk8s writes none of the XRDs and Compositions.';
  return [
    ...findings,
    {
      code: 'invalid-config',
      severity: 'error',
      where: [platform.node.path],
      message,
      fix: "Remove the App's yamlOutputType.",
    },
  ];
}
