% Which order of the faithfulness constraints lets most markedness stand above faithfulness?
% The r-measure (Prince and Tesar 2004) counts the pairs with markedness above faithfulness.
%
% In:  the vocabulary of rows.lp, for consistent rows
% Out: before(Higher, Lower) over faithfulness; the cost is the pairs that fall short of the r-measure's maximum

#include "rows.lp".

% Put the faithfulness constraints in a total order.
{ before(First, Second) } :- faithfulness(First), faithfulness(Second), First < Second.
before(Second, First) :- faithfulness(First), faithfulness(Second), First < Second, not before(First, Second).
:- before(First, Second), before(Second, Third), before(Third, First), First < Second, First < Third.

% A row is resolved above a faithfulness constraint if one of its Ws stands there.
resolved(Row, Faith) :- prefers_winner(Row, Higher), before(Higher, Faith).
resolved(Row, Faith) :- prefers_winner(Row, Marked), outranks(Marked, Faith).

% Markedness stands above it as soon as its own Ls are resolved there.
outranks(Marked, Faith) :-
    markedness(Marked), faithfulness(Faith), resolved(Row, Faith) : prefers_loser(Row, Marked).

% Faithfulness must be free where it stands, too.
:- faithfulness(Faith), prefers_loser(Row, Faith), not resolved(Row, Faith).

:~ markedness(Marked), faithfulness(Faith), not outranks(Marked, Faith). [1, Marked, Faith]

#show before/2.
