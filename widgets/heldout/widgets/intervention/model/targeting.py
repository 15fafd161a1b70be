"""A comparison of targeting policies: by predicted probability, by uplift and at random."""

from dataclasses import dataclass

from ..data import Households


@dataclass(frozen=True)
class TargetingResult:
    """Expected sign-ups when households are called by probability, by uplift or at random.

    The ``extra_*`` fields count the sign-ups that the calls cause, and the ``signed_*`` fields
    all sign-ups among the households called.
    """

    calls: int
    extra_likely: float
    extra_benefit: float
    extra_random: float
    signed_likely: float
    signed_benefit: float
    signed_random: float


def evaluate_targeting(households: Households, n_calls: int) -> TargetingResult:
    """Return the expected sign-ups from ``n_calls`` calls under each policy."""
    uplift = households.uplift
    treated_probability = households.probability + uplift
    top_by_probability = households.order_by_probability[:n_calls]
    top_by_uplift = households.order_by_uplift[:n_calls]
    return TargetingResult(
        calls=n_calls,
        extra_likely=float(uplift[top_by_probability].sum()),
        extra_benefit=float(uplift[top_by_uplift].sum()),
        extra_random=float(n_calls * uplift.mean()),
        signed_likely=float(treated_probability[top_by_probability].sum()),
        signed_benefit=float(treated_probability[top_by_uplift].sum()),
        signed_random=float(n_calls * treated_probability.mean()),
    )
