# The paper's first baseline: plain DQN.
extends: d3qn
dueling: false
target: {double: false}
