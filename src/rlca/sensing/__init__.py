"""From instruments' sentences to own-ship state and target tracks."""
