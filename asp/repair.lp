% What is a smallest set of rows to give up, so that some ranking fits the rest?
%
% In:  the rows and choices of support.lp, with optional(Row) for each row
%      price(Row, Count, Priority)    the row stands for Count rows; a higher Priority is kept first
% Out: waived(Row), chosen(Option)

#include "support.lp".
#defined price/3.

% Order just the pairs that some row compares: all of order.lp would be cubic in the constraints.
compared(Higher, Lower) :- prefers_winner(Row, Higher), prefers_loser(Row, Lower).
compared(Lower, Higher) :- compared(Higher, Lower).
{ above(First, Second) } :- compared(First, Second), First < Second.
above(Second, First) :- compared(First, Second), First < Second, not above(First, Second).

% Domination has no cycles.
#edge (Higher, Lower) : above(Higher, Lower).

% Every L of a required row is below one of its Ws.
:- required(Row), prefers_loser(Row, Lower), not above(Higher, Lower) : prefers_winner(Row, Higher).

:~ waived(Row), price(Row, Count, Priority). [Count@Priority, Row]

#show waived/1.
#show chosen/1.
