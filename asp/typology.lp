% Which winners can go together under one ranking? Each answer set is one language.
%
% In:  the rows and choices of support.lp: a choice per tableau, an option per contender
% Out: chosen(Option)

#include "placing.lp".

:- not consistent.

#show chosen/1.
