% Low Faithfulness Constraint Demotion (Hayes 2004): what is the next stratum?
%
% In and out: see stratum.lp

#include "bias.lp".

% Rows without an L are left out from the start.
ignored(Row) :- given(Row), not prefers_loser(Row, _).

% A constraint's helpers in a row are the other Ws, apart from those more general than itself.
helpers(Row, Faith, Count) :-
    faithfulness(Faith), prefers_winner(Row, Faith),
    Count = #count { Other : prefers_winner(Row, Other), Other != Faith, not specific(Faith, Other) }.

% Of the most specific constraints, take all that have the fewest helpers in any live row.
score(Faith, Count) :- most_specific(Faith), live(Row), helpers(Row, Faith, Count).
scored(Count) :- score(_, Count).
next(Faith) :- score(Faith, Count), not scored(Fewer) : Fewer = 0..Count-1.
reason(fewest_helpers) :- faith_needed.
