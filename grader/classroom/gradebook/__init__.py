"""The roster, the policy, and the sheets and zips that go back to the LMS."""
