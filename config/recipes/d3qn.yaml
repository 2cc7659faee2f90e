# The paper's second baseline: a double target and dueling heads, without the two parts that RLCA adds.
extends: paper
exploration: {category_bonus: 0}
replay: {discard_half: false}
