/** The live events after which a verdict or a count of pods may differ. */
export const verdictTopics = ['nodes', 'state', 'changes', 'clusters'];
