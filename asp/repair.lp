% What is a smallest set of rows to give up, so that some ranking fits the rest?
%
% In:  the rows and choices of support.lp, with optional(Row) for each row
%      price(Row, Count, Priority)    the row stands for Count rows; a higher Priority is kept first
% Out: waived(Row), chosen(Option)

#include "order.lp".
#defined price/3.

:~ waived(Row), price(Row, Count, Priority). [Count@Priority, Row]

#show waived/1.
#show chosen/1.
