% Does some ranking fit the data, and with which parses?
%
% In:  the rows and choices of support.lp
%      tied(Option)       the option's winner has the violations of a loser
%      current(Option)    the parse that a learner holds now
% Out: chosen(Option); unsatisfiable if no ranking fits

#include "placing.lp".
#defined tied/1.
#defined current/1.

:- not consistent.

% Avoid ties first. Then change as few parses as possible.
:~ chosen(Option), tied(Option). [1@3, Option]
:~ current(Option), not chosen(Option). [1@2, Option]

% Then let as few markedness constraints as possible prefer a loser, so that most can stay on top.
:~ markedness(Marked), required(Row), prefers_loser(Row, Marked). [1@1, Marked]

#show chosen/1.
