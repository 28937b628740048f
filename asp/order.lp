% Which total rankings satisfy the required rows?
%
% In:  the rows and choices of support.lp
% Out: above(Higher, Lower)

#include "support.lp".

% Of any two constraints, one is above the other.
{ above(First, Second) } :- constraint(First), constraint(Second), First < Second.
above(Second, First) :- constraint(First), constraint(Second), First < Second, not above(First, Second).

% Domination has no cycles. In a total order, any cycle contains one of three.
:- above(First, Second), above(Second, Third), above(Third, First), First < Second, First < Third.

% Every L of a required row is below one of its Ws.
:- required(Row), prefers_loser(Row, Lower), not above(Higher, Lower) : prefers_winner(Row, Higher).
