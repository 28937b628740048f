% Does every ranking that fits put some held constraint above all the probed ones?
%
% In:  the rows and choices of support.lp
%      assumed for each solve: held(Constraint) for the Ws of the question, probed(Constraint) for its Ls
% Out: With `consistent` assumed, unsatisfiable exactly when the question is entailed; with nothing
%      held, exactly when the rows conflict.
%      With nothing probed, below(Constraint) for all that the held constraints must dominate.

#include "placing.lp".

{ held(Constraint); probed(Constraint) } :- constraint(Constraint).

% A counterexample places a probed constraint before any held one. So each held constraint has an
% L in one more row, which any probed constraint resolves.
prefers_loser(denial(Constraint), Constraint) :- constraint(Constraint).
released :- probed(Constraint), placed(Constraint).
resolved(denial(Constraint)) :- constraint(Constraint), released.
resolved(denial(Constraint)) :- constraint(Constraint), not held(Constraint).

below(Constraint) :- constraint(Constraint), not held(Constraint), not placed(Constraint).

#show below/1.
