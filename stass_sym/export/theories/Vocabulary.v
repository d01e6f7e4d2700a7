(** The words that statements use beyond Coq's standard library.
    This is the only file of the library that a reader of a statement has to read.

    Coq's functions are total: x / 0 is 0, and so are sqrt and ln outside their domains.
    Each statement therefore assumes [defined] of every value that it mentions. *)

From Coq Require Export Reals.
Open Scope R_scope.

Definition whole (x : R) : Prop := exists z : Z, x = IZR z.

Definition same_sign (x y : R) : Prop := (x < 0 <-> y < 0) /\ (x > 0 <-> y > 0).

(** This is 0 where x is. *)
Definition xlogy (x y : R) : R := x * ln y.

(** x to the power y. 0 to the power 0 is 1, and for a whole y the cosine is (-1)^y. *)
Definition power (x y : R) : R :=
  if Rlt_dec 0 x then Rpower x y
  else if Req_EM_T x 0 then (if Req_EM_T y 0 then 1 else 0)
  else cos (PI * y) * Rpower (- x) y.
