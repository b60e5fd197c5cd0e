"""Lab 03: three ways to score a split, and trees with many branches."""

from treeschool_grader.declare import Declaration
from treeschool_grader.labs.lab_03_id3_c45_cart import cart, entropies, many_way

LAB = Declaration(
    version=1,
    exercises=[
        entropies.CLASS_ENTROPY,
        entropies.CONDITIONAL_ENTROPY,
        entropies.GAIN_RATIO,
        cart.GINI,
        cart.BEST_CART_SPLIT,
        many_way.BUILD_MANY_WAY_TREE,
        many_way.PREDICT_MANY_WAY,
    ],
)
