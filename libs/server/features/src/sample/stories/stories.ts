import type { Story } from '../replay/replay';
import { prodEu } from './prod-eu';
import { prodUs } from './prod-us';
import { staging } from './staging';

const stories: Readonly<Record<string, Story>> = { 'prod-eu': prodEu, 'prod-us': prodUs, staging };

/** @param name As `sampleFleet` gives it. */
export function storyOf(name: string): Story {
  const story = stories[name];
  if (!story) throw new Error(`The sample ${name} has no story.`);
  return story;
}
