(** Proofs as data, and their checker. The facts in hand are one conjunction. *)

From Stass Require Export Syntax.

Inductive proof :=
| Done                                                        (** the goal is among the facts *)
| Use (t : theorem) (rest : proof)                            (** its premise is; add its conclusion *)
| Cases (p q : formula) (left right : proof)                  (** p \/ q is *)
| Rewrite (equations : formula) (rest : proof)                (** they are; use them everywhere *)
| Name (x : positive) (a : term) (p : formula) (rest : proof). (** p is, with a for x; add p itself *)

Fixpoint among p facts :=
  match facts with And f g => among p f ||| among p g | Bottom => true | _ => same_formula p facts end.

Fixpoint known p facts :=
  match p with And p q => known p facts &&& known q facts | Top => true | _ => among p facts end.

(** The facts that do not mention x. *)
Fixpoint without x facts :=
  match facts with
  | And f g => And (without x f) (without x g)
  | _ => if occurs_in x facts then Top else facts
  end.

Fixpoint check facts goal pf :=
  match pf with
  | Done => known goal facts
  | Use t rest => known (premise t) facts &&& check (And (conclusion t) facts) goal rest
  | Cases p q l r => known (Or p q) facts &&& check (And p facts) goal l &&& check (And q facts) goal r
  | Rewrite equations rest =>
      let change := on_terms (rewritten true equations) in
      known equations facts &&& check (change facts) (change goal) rest
  | Name x a p rest =>
      negb (occurs_in x goal) &&& known (on_terms (put x a) p) facts
        &&& check (And p (without x facts)) goal rest
  end.

Lemma among_sound p facts : among p facts = true -> entails facts p.
Proof.
  intros H env. induction facts; try (apply same_formula_eq in H; now subst); simpl in *; [|easy].
  destruct (among p facts1); tauto.
Qed.

Lemma known_sound p facts : known p facts = true -> entails facts p.
Proof.
  induction p; try apply among_sound; [|easy]. simpl. intros H env F. booleans.
  split; [apply IHp1 | apply IHp2]; assumption.
Qed.

Lemma without_sound env x v facts : holds env facts -> holds (update env x v) (without x facts).
Proof.
  induction facts; cbn [without]; try (destruct (occurs_in x _) eqn:E; [easy | now apply holds_fresh]).
  simpl. tauto.
Qed.

Lemma check_sound pf : forall facts goal, check facts goal pf = true -> entails facts goal.
Proof.
  induction pf as [|t rest IH|p q l L r R|equations rest IH|x a p rest IH];
    cbn [check]; intros facts goal H env F; booleans;
    match goal with K : known _ _ = true |- _ => pose proof (known_sound _ _ K env F) as P end.
  - exact P.
  - eapply IH; [eassumption|]. split; [now apply truth | assumption].
  - destruct P; [eapply L | eapply R]; try eassumption; now split.
  - pose proof (fun p => holds_on_terms _ env env p (value_rewritten env true _ P)) as Same.
    apply Same. eapply IH; [eassumption | now apply Same].
  - apply (holds_fresh env x (value env a)); [now apply negb_true_iff|].
    eapply IH; [eassumption|]. split; [now apply holds_put | now apply without_sound].
Qed.

Definition proved facts goal pf := provided _ (check_sound pf facts goal).

(** * Instances *)

Fixpoint assign {A} (default : positive -> A) pairs :=
  match pairs with [] => default | (x, a) :: rest => update (assign default rest) x a end.

Definition instantiate pairs := on_terms (substitute (assign Var pairs)).

Lemma instance_sound pairs p q : entails p q -> entails (instantiate pairs p) (instantiate pairs q).
Proof.
  intros H env. unfold instantiate.
  rewrite !(holds_on_terms _ _ _ _ (value_substitute _ env _ (fun _ => eq_refl))). apply H.
Qed.

Definition instance t pairs := law (instance_sound pairs _ _ (truth t)).

(** Put equal values for some variables of a formula. Each change is (variable, old value, new value). *)
Definition olds := map (fun '((x, a, _) : positive * term * term) => (x, a)).
Definition news := map (fun '((x, _, b) : positive * term * term) => (x, b)).
Definition unchanged (changes : list (positive * term * term)) :=
  all (map (fun '(_, a, b) => Cmp Eq a b) changes).

Lemma transport_sound p changes :
  entails (instantiate (olds changes) p /\ unchanged changes) (instantiate (news changes) p).
Proof.
  intros env [P E]. apply (holds_on_terms _ _ _ _ (value_substitute _ env _ (fun _ => eq_refl))) in P.
  revert P. apply holds_on_terms, value_substitute. intro y.
  induction changes as [|[[x a] b] rest IH]; [easy|]. destruct E. simpl. unfold update.
  destruct (Pos.eqb x y); auto.
Qed.

Definition transport p changes := law (transport_sound p changes).

(** * From a checked proof to the statement that a reader sees

    [claim env hypotheses goal] unfolds to that statement. *)

Fixpoint claim env hypotheses goal :=
  match hypotheses with [] => holds env goal | p :: rest => holds env p -> claim env rest goal end.

Lemma claim_iff env hypotheses goal :
  claim env hypotheses goal <-> (holds env (all hypotheses) -> holds env goal).
Proof. induction hypotheses; simpl; tauto. Qed.

Definition values := assign (fun _ => 0).

Lemma by_proof hypotheses goal pf :
  check (all hypotheses) goal pf = true -> forall env, claim env hypotheses goal.
Proof. intros H env. apply claim_iff, (check_sound _ _ _ H). Qed.

(** At the given values the hypotheses hold, and the goal is absurd. *)
Definition refutes hypotheses goal pairs meets fails :=
  check Top (instantiate pairs (all hypotheses)) meets &&& check (instantiate pairs goal) Bottom fails.

Lemma by_counterexample hypotheses goal pairs meets fails :
  refutes hypotheses goal pairs meets fails = true -> ~ forall env, claim env hypotheses goal.
Proof.
  unfold refutes. intros H C. apply andb_prop in H as [M F].
  apply (check_sound _ _ _ F (fun _ => 0)), (instance_sound pairs (all hypotheses)).
  - intro env. apply claim_iff, C.
  - now apply (check_sound _ _ _ M).
Qed.

(** When Coq compares the two, it should unfold the data and leave the real functions alone. *)
Strategy expand [claim holds value compare choose root apply1 apply2 values assign update].
