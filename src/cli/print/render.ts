import { formatTable } from './output.js';
import { printableLine } from '../../core/findings/text.js';
import { jsonEqual } from '../../core/model/json.js';
import type { Condition } from '../../simulator/index.js';
import { describeNeed } from '../../analysis/render/needs.js';
import type { Event, StoryStep } from '../../analysis/render/story.js';

export function formatStory(title: string, story: readonly StoryStep[]): string {
  const blocks = story.map((step, at) => {
    const before = story[at - 1];
    const status = Object.entries(step.status).filter(([field, value]) => !jsonEqual(before?.status[field], value));
    const conditions = step.conditions.filter(
      (condition) => isTelling(condition) && !before?.conditions.some((earlier) => jsonEqual(earlier, condition)),
    );
    const lines = [
      ...formatTable(
        step.events.map((event) => [event.action, event.key, event.kind, reasonOf(event)].map(printableLine)),
      ).split('\n'),
      ...status.map(([field, value]) => printableLine(`status.${field}: ${JSON.stringify(value)}`)),
      ...conditions.map(({ type, status: truth, reason, message }) =>
        printableLine(`${type}=${truth}: ${message ?? reason}`),
      ),
    ];
    const heading = `Step ${at + 1}: ${step.ready ? 'Ready' : 'not Ready'}`;
    return [heading, ...lines.filter((line) => line !== '').map((line) => `  ${line}`)].join('\n');
  });
  return `${[printableLine(title), ...blocks].join('\n\n')}\n`;
}

/** Ready and Synced say more than the heading only when they carry a message. */
function isTelling({ type, message }: Condition): boolean {
  return message !== undefined || (type !== 'Ready' && type !== 'Synced');
}

function reasonOf({ action, needs = [], fields = [] }: Event): string {
  if (action === 'update') return fields.join(', ');
  if (action === 'delete') return 'the template no longer emits it';
  if (needs.length === 0) return action === 'wait' ? 'for a later reconcile' : '';
  return `${action === 'wait' ? 'until' : 'now that'} ${needs.map(describeNeed).join(' and ')}`;
}
