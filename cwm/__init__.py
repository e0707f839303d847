"""Is this model-written rule module safe to plan with?"""
