import random, pyspiel
GT=pyspiel.GameType(short_name="g",long_name="g",dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,chance_mode=pyspiel.GameType.ChanceMode.SAMPLED_STOCHASTIC,information=pyspiel.GameType.Information.PERFECT_INFORMATION,utility=pyspiel.GameType.Utility.ZERO_SUM,reward_model=pyspiel.GameType.RewardModel.TERMINAL,max_num_players=2,min_num_players=2,provides_information_state_string=False,provides_information_state_tensor=False,provides_observation_string=False,provides_observation_tensor=False,parameter_specification={})
GI=pyspiel.GameInfo(num_distinct_actions=2,max_chance_outcomes=3,num_players=2,min_utility=-1.,max_utility=1.,utility_sum=0.,max_game_length=2)
class G(pyspiel.Game):
    def __init__(self,params=None): super().__init__(GT,GI,params or {})
    def new_initial_state(self): return S(self)
class S(pyspiel.State):
    def __init__(self,game):
        super().__init__(game)
        self.calls=[]
        self.die=random.randint(1,3)
    def current_player(self): return pyspiel.PlayerId.TERMINAL if self.is_terminal() else len(self.calls)
    def _legal_actions(self,p): return [0,1]
    def _apply_action(self,a):
        self.calls.append(a)
        #ROLL
    def _action_to_string(self,p,a): return str(a)
    def is_terminal(self): return len(self.calls)==2
    def returns(self):
        if not self.is_terminal(): return [0.,0.]
        return [1.,-1.] if (sum(self.calls)+self.die)%3==0 else [-1.,1.]
    def __str__(self): return f"{self.die} {self.calls}"
