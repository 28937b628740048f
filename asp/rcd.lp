% Recursive Constraint Demotion (Tesar and Smolensky): what is the next stratum?
%
% In and out: see stratum.lp

#include "stratum.lp".

% All the free constraints.
next(Constraint) :- free(Constraint).
reason(free).
