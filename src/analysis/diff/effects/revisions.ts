import { isReportedError } from '../../../core/findings/errors.js';
import { distFromTexts } from '../../../core/manifests/index.js';
import { jsonEqual } from '../../../core/model/json.js';
import type { Composition } from '../../../core/model/objects.js';
import type { LoadedPlatform } from '../../../simulator/index.js';
import type { SourceFile } from '../snapshots/snapshot.js';

/**
 * During a rollout, dist/ holds the Composition of one channel, and the other requests run a revision that only the
 * history still has. This finds those revisions.
 */
export class Revisions {
  private history?: Composition[];
  private readonly found = new Map<LoadedPlatform, Map<string, LoadedPlatform[]>>();

  constructor(
    private readonly base: LoadedPlatform,
    private readonly earlierDists: () => Iterable<readonly SourceFile[]>,
  ) {}

  /** The platform with each earlier channel's last revision of a Composition in its place, newest first. */
  before(platform: LoadedPlatform, name: string): LoadedPlatform[] {
    const byName = this.found.get(platform) ?? new Map<string, LoadedPlatform[]>();
    const platforms = byName.get(name) ?? this.search(platform, name);
    this.found.set(platform, byName.set(name, platforms));
    return platforms;
  }

  private search(platform: LoadedPlatform, name: string): LoadedPlatform[] {
    const { compositions } = platform;
    this.history ??= [...this.base.compositions, ...this.readHistory()];
    return [...compositions, ...this.history]
      .filter(({ metadata }) => metadata.name === name)
      .filter(
        ({ metadata }, at, all) => all.findIndex((other) => jsonEqual(other.metadata.labels, metadata.labels)) === at,
      )
      .slice(1)
      .map((revision) => {
        const earlier = compositions.map((composition) =>
          composition.metadata.name === name ? revision : composition,
        );
        return platform.with({ compositions: earlier });
      });
  }

  private *readHistory(): Generator<Composition> {
    try {
      for (const files of this.earlierDists()) {
        yield* distFromTexts(files.map(({ name, content }) => [name, content])).compositions.map(({ value }) => value);
      }
    } catch (error) {
      // What lies behind a commit that cannot be read is unknown, and the caller reports a revision that is not found.
      if (!isReportedError(error)) throw error;
    }
  }
}
