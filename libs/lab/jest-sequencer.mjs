import Sequencer from '@jest/test-sequencer';

const isUnit = ({ context }) => context.config.displayName.name === 'unit';

/**
 * Until it has timed them, Jest starts the largest files first, and a short file can hold a long story.
 * With the unit suites last, no worker is left to finish one alone.
 */
export default class LongSuitesFirst extends Sequencer {
  async sort(tests) {
    return (await super.sort(tests)).toSorted((one, other) => isUnit(one) - isUnit(other));
  }
}
