import { TestEnvironment } from 'jest-environment-node';

const keptByWorker = {};

/** Jest gives each suite fresh modules and globals. This one object outlives them, for the lab to share servers. */
export default class LabEnvironment extends TestEnvironment {
  async setup() {
    await super.setup();
    this.global.keptByWorker = keptByWorker;
  }
}
