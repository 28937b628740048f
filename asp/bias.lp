% What the biased algorithms share: markedness as high as it will go.
%
% In:  see stratum.lp
% Out: next(Constraint) where the bias decides it; otherwise eligible(Faith), for the algorithm to
%      choose from, and most_specific(Faith)

#include "stratum.lp".

% A constraint is active if some live row gives it a W.
active(Faith) :- faithfulness(Faith), live(Row), prefers_winner(Row, Faith).

% Free markedness constraints come first.
reason(markedness) :- markedness(Marked), free(Marked).
next(Marked) :- markedness(Marked), free(Marked).

% Failing those, a free and active faithfulness constraint is needed.
eligible(Faith) :- free(Faith), active(Faith), not reason(markedness).
faith_needed :- eligible(_).

% Failing that too, all that is free.
reason(inactive) :- not reason(markedness), not faith_needed.
next(Constraint) :- reason(inactive), free(Constraint).

% Of the eligible constraints, the most specific are those with no special case among them.
most_specific(Faith) :- eligible(Faith), not eligible(Special) : specific(Special, Faith).
