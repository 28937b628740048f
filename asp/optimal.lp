% The strata that a hierarchy with the best r-measure may have next; r_measure.lp picks among them.
%
% In and out: see stratum.lp

#include "bias.lp".

markedness_left :- markedness(Marked), not placed(Marked).

% While markedness waits, one faithfulness constraint at a time.
reason(best_r_measure) :- faith_needed, markedness_left.
{ next(Faith) : eligible(Faith) } = 1 :- reason(best_r_measure).

% After that the r-measure is settled.
reason(free) :- faith_needed, not markedness_left.
next(Constraint) :- reason(free), free(Constraint).
