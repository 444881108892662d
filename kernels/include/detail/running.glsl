// A total that takes in one value after another. It is the value itself, unless the operator has a cheaper form.
#if !OP_LOGADDEXP || TYPE_F32X2
#define Running Plain
Running running_from(Plain value) { return value; }
Running plus(Running running, Plain value) { return combine(running, value); }
Plain value_of(Running running) { return running; }
#else
#define Running ScanbenchLogSum
Running running_from(Plain value) { return Running(value, 0); }
Running plus(Running running, Plain value) { return scanbench_add_exp(running, value); }
Plain value_of(Running running) { return scanbench_log_of(running); }
Running choose(bool condition, Running yes, Running no) { return Running(mix(no.high, yes.high, condition), mix(no.rest, yes.rest, condition)); }
#endif
