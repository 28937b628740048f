% Does some ranking that fits have a language that is a proper subset of a grammar's?
% Solve with --heuristic=Domain for a minimal one.
%
% In:  as languages.lp
%      admitted(Output)    the language of the grammar
% Out: chosen(Option), language(Output); unsatisfiable if the grammar is not a superset grammar

#include "languages.lp".
#defined admitted/1.

% The stricter language has nothing that the grammar lacks,
:- language(Output), not admitted(Output).

% and lacks something that the grammar has.
:- language(Output) : admitted(Output).
